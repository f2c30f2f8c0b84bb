<PokerGame name="Baseball">
  <Description>
    Seven-card stud with threes and nines wild. A four face up earns an extra card; a three face
    up must match the pot or fold.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>7</MaxPlayers>
  <WildCards>3 9</WildCards>
  <WhenFaceUp cards="4" then="extracard"/>
  <WhenFaceUp cards="3" then="payorfold" amount="pot"/>
  <Ante>5</Ante>
  <MinBet>10</MinBet>
  <MaxBet>50</MaxBet>
  <Betting limit="spread" betcap="4"/>
  <Sequences>
    <Sequence type="ante" call="no"/>
    <Sequence type="dealcard" street="Third street" cardtype="player" cardvisibility="player"
              count="2"/>
    <Sequence type="dealcard" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="bestshowing"/>
    <Sequence type="dealcard" street="Fourth street" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="bestshowing"/>
    <Sequence type="dealcard" street="Fifth street" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="bestshowing"/>
    <Sequence type="dealcard" street="Sixth street" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="bestshowing"/>
    <Sequence type="dealcard" street="Seventh street" cardtype="player" cardvisibility="player"
              ifshort="community"/>
    <Sequence type="bet" opener="bestshowing"/>
  </Sequences>
</PokerGame>
